/** What the table formats share: a log says which files a table has, and a storage says which versions of them are there. */
@NullMarked
package dev.winnow.lakes;

import org.jspecify.annotations.NullMarked;
