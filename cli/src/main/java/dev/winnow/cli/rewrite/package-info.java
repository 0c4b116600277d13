/** The rewrite command. */
@NullMarked
package dev.winnow.cli.rewrite;

import org.jspecify.annotations.NullMarked;
