package dev.winnow.spark.scan;

/** What Spark's own checks take to be serializable in Scala 2.13. */
interface SerializableShim extends java.io.Serializable {}
