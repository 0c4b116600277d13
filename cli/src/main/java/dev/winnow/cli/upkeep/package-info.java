/** The commands that look after indexes: index, status, refresh, rebuild, verify and drop. */
@NullMarked
package dev.winnow.cli.upkeep;

import org.jspecify.annotations.NullMarked;
