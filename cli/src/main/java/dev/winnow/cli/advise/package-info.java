/** The advise command. */
@NullMarked
package dev.winnow.cli.advise;

import org.jspecify.annotations.NullMarked;
