/** {@code winnow sql}, which hands its work to the module that has Spark. */
@NullMarked
package dev.winnow.cli.sql;

import org.jspecify.annotations.NullMarked;
