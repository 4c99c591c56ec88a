"""Java and Kotlin, built with Gradle or Maven."""
