package dev.winnow.spark.scan;

/** What Spark's own checks take to be serializable in Scala 2.12. */
interface SerializableShim extends scala.Serializable {}
