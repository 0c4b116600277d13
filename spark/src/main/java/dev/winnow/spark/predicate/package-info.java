/** Translates Spark's filters into the core's predicates, for the files of one schema. */
@NullMarked
package dev.winnow.spark.predicate;

import org.jspecify.annotations.NullMarked;
