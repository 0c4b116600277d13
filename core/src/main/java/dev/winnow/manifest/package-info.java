/** What is known of a table's files at one moment: their partitions, schemas and row groups. */
@NullMarked
package dev.winnow.manifest;

import org.jspecify.annotations.NullMarked;
