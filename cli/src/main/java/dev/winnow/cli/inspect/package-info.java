/** The inspect command. */
@NullMarked
package dev.winnow.cli.inspect;

import org.jspecify.annotations.NullMarked;
