/** Keeps the partitions that pruning has emptied from costing a task. */
@NullMarked
package dev.winnow.spark.task;

import org.jspecify.annotations.NullMarked;
