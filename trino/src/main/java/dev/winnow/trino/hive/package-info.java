/** What is particular to Trino's Hive connector. */
@NullMarked
package dev.winnow.trino.hive;

import org.jspecify.annotations.NullMarked;
