@file:JvmName("SameThread")

package programs.async

import java.util.concurrent.Executor
import kotlinx.coroutines.asCoroutineDispatcher
import kotlinx.coroutines.runBlocking
import kotlinx.coroutines.yield

/** Its dispatcher resumes it before it has suspended. */
suspend fun yieldTwice(number: Int): Int {
    yield()
    step(number)
    yield()
    return step(number + 1)
}

fun caller(): Int = runBlocking(Executor(Runnable::run).asCoroutineDispatcher()) { yieldTwice(1) } + step(10)

fun main() = println(caller() + step(20))
