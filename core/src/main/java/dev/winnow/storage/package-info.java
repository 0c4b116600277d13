/** Storage on a local disk. */
@NullMarked
package dev.winnow.storage;

import org.jspecify.annotations.NullMarked;
