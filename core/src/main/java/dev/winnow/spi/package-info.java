/** What an engine or a table format calls, beginning with {@link dev.winnow.spi.TableIndex}. The packages below hold what it implements. */
@NullMarked
package dev.winnow.spi;

import org.jspecify.annotations.NullMarked;
