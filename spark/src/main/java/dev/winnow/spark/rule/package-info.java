/** The rules that put pruning into a query's plan, and give the keys of its joins to its scans. */
@NullMarked
package dev.winnow.spark.rule;

import org.jspecify.annotations.NullMarked;
