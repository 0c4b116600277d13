/** The commands that ask about rows: find, explain, files and check. */
@NullMarked
package dev.winnow.cli.query;

import org.jspecify.annotations.NullMarked;
