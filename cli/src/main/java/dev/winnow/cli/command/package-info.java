/** What all commands share: their console, their common options, and how they fail. */
@NullMarked
package dev.winnow.cli.command;

import org.jspecify.annotations.NullMarked;
