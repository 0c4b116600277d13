/** Iceberg tables, by path or through a catalog. */
@NullMarked
package dev.winnow.lakes.iceberg;

import org.jspecify.annotations.NullMarked;
