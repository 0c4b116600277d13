/** The filter commands. */
@NullMarked
package dev.winnow.cli.filter;

import org.jspecify.annotations.NullMarked;
