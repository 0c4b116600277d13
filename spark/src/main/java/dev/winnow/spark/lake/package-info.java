/** Iceberg and Delta tables, as their own Spark libraries describe them. Neither library need be there. */
@NullMarked
package dev.winnow.spark.lake;

import org.jspecify.annotations.NullMarked;
