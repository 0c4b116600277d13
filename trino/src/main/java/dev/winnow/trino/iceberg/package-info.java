/** What is particular to Trino's Iceberg connector. Only its plugin directory has the classes that this needs. */
@NullMarked
package dev.winnow.trino.iceberg;

import org.jspecify.annotations.NullMarked;
