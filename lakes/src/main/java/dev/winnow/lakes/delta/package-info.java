/** Delta tables. */
@NullMarked
package dev.winnow.lakes.delta;

import org.jspecify.annotations.NullMarked;
