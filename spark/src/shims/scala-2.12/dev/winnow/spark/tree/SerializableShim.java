package dev.winnow.spark.tree;

/** What Spark's own checks take to be serializable in Scala 2.12. */
public interface SerializableShim extends scala.Serializable {}
