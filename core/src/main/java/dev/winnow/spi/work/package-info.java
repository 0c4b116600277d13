/** The threads and processes that an engine lends to Winnow. */
@NullMarked
package dev.winnow.spi.work;

import org.jspecify.annotations.NullMarked;
