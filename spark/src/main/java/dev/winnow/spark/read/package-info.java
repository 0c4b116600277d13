/** What tasks read of a pruned scan: the parts of its files that are left, and the planned rows in them. */
@NullMarked
package dev.winnow.spark.read;

import org.jspecify.annotations.NullMarked;
