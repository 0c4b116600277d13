/** Listing, ranged reads and atomic writes, which an engine implements on its own file system. */
@NullMarked
package dev.winnow.spi.storage;

import org.jspecify.annotations.NullMarked;
