/** What says which files and rows a table has: a directory, an engine or a table format. */
@NullMarked
package dev.winnow.spi.source;

import org.jspecify.annotations.NullMarked;
