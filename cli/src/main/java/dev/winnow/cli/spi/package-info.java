/** All that the module {@code sql} sees of the command line: what it is asked to do, and how it reads and prints. */
@NullMarked
package dev.winnow.cli.spi;

import org.jspecify.annotations.NullMarked;
