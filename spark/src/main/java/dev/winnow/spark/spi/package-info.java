/** All that the module {@code sql} sees of the extension. It is not for users' programs. */
@NullMarked
package dev.winnow.spark.spi;

import org.jspecify.annotations.NullMarked;
