@file:JvmName("RacingCoroutines")

package programs.async

import kotlinx.coroutines.Dispatchers
import kotlinx.coroutines.async
import kotlinx.coroutines.awaitAll
import kotlinx.coroutines.runBlocking
import kotlinx.coroutines.withContext

fun visit(number: Int) = number

/** Each hop may be resumed before the thread that it leaves has let go of it. */
suspend fun hops(number: Int): Int {
    repeat(5) { withContext(Dispatchers.IO) { visit(number) } }
    return number
}

fun main() = println(runBlocking(Dispatchers.Default) { List(1000) { async { hops(it) } }.awaitAll().sum() })
