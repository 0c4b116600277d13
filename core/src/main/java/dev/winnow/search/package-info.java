/** Looking inside strings: letter case, words, substrings, regular expressions and JSON. */
@NullMarked
package dev.winnow.search;

import org.jspecify.annotations.NullMarked;
