@file:JvmName("Coroutines")

package programs.async

import java.util.concurrent.Executors
import kotlin.coroutines.resume
import kotlin.coroutines.suspendCoroutine
import kotlinx.coroutines.CompletableDeferred
import kotlinx.coroutines.asCoroutineDispatcher
import kotlinx.coroutines.async
import kotlinx.coroutines.coroutineScope
import kotlinx.coroutines.launch
import kotlinx.coroutines.runBlocking
import kotlinx.coroutines.withContext
import kotlinx.coroutines.yield

private val other = Executors.newSingleThreadExecutor { Thread(it, "other") }.asCoroutineDispatcher()

fun step(number: Int) = number + 1

suspend fun answer(question: Int): Int {
    yield()
    step(question)
    yield()
    return withContext(other) {
        // Else it might end before its caller has suspended.
        Thread.sleep(50)
        step(6)
    }
}

suspend fun tailCall(a: Int, b: Long, c: String, d: Boolean, e: Double): Int = pause(a)

suspend fun pause(number: Int): Int {
    yield()
    return number
}

suspend fun failing(reason: String): Int {
    yield()
    throw IllegalStateException(reason)
}

suspend fun atOnce(number: Int): Int = suspendCoroutine { it.resume(number) }

open class Repository {
    open suspend fun find(id: Int): String {
        yield()
        return "item " + step(id)
    }
}

suspend fun children(): Int = coroutineScope {
    val signal = CompletableDeferred<Int>()
    val sum = async { signal.await() + pause(1) }
    launch { signal.complete(step(1)) }
    sum.await()
}

fun main() {
    runBlocking {
        println(answer(42))
        println(tailCall(1, 2, "three", true, 5.0))
        try {
            failing("late")
        } catch (e: IllegalStateException) {
            println(e.message)
        }
        println(atOnce(3))
        println(Repository().find(8))
        println(children())
    }
    other.close()
}
