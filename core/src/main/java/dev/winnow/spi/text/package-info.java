/** Names and values as people type them, so that every front end reads and prints them alike. */
@NullMarked
package dev.winnow.spi.text;

import org.jspecify.annotations.NullMarked;
