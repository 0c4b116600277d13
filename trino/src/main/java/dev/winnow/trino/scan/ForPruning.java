package dev.winnow.trino.scan;

import com.google.inject.BindingAnnotation;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;

/** Marks the connector's threads on which splits are planned. */
@BindingAnnotation
@Retention(RetentionPolicy.RUNTIME)
public @interface ForPruning {}
