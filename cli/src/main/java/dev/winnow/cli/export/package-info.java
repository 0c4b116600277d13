/** Results as Arrow and Parquet. A query that prints text loads none of this. */
@NullMarked
package dev.winnow.cli.export;

import org.jspecify.annotations.NullMarked;
