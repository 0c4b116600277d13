/** Plans each scan with the index when it starts, and reports on it. Spark's readers and filters stay in place. */
@NullMarked
package dev.winnow.spark.scan;

import org.jspecify.annotations.NullMarked;
