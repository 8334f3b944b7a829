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
    var sum = 0
    repeat(5) { sum += withContext(Dispatchers.IO) { visit(number) } }
    return sum / 5
}

fun main() = println(runBlocking(Dispatchers.Default) { List(1000) { async { hops(it) } }.awaitAll().sum() })
