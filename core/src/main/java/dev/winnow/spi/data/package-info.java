/** Schemas, values and row numbers, as engines and table formats exchange them with Winnow. */
@NullMarked
package dev.winnow.spi.data;

import org.jspecify.annotations.NullMarked;
