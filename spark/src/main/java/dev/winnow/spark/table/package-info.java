/** Finds the index of a scan's table, and reads the settings that pruning depends on. */
@NullMarked
package dev.winnow.spark.table;

import org.jspecify.annotations.NullMarked;
