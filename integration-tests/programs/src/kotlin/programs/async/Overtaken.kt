package programs.async

import java.util.concurrent.CountDownLatch
import kotlin.concurrent.thread
import kotlin.coroutines.Continuation
import kotlin.coroutines.EmptyCoroutineContext
import kotlin.coroutines.intrinsics.COROUTINE_SUSPENDED
import kotlin.coroutines.intrinsics.suspendCoroutineUninterceptedOrReturn
import kotlin.coroutines.resume
import kotlin.coroutines.startCoroutine

/** Another thread resumes a coroutine, and runs it to its end, while the first is still within the suspending call. */
object Overtaken {
    private val ended = CountDownLatch(1)
    private var tidied = 0

    @JvmStatic
    fun main(args: Array<String>) {
        suspend { work() }.startCoroutine(Continuation(EmptyCoroutineContext) { ended.countDown() })
    }

    private suspend fun work(): Int = after(handOver())

    private suspend fun handOver(): Int = suspendCoroutineUninterceptedOrReturn { continuation ->
        thread { continuation.resume(7) }
        ended.await()
        tidied = 1
        tidyUp(2)
        COROUTINE_SUSPENDED
    }

    private fun tidyUp(steps: Int): Int = if (steps == 0) 0 else tidyUp(steps - 1)

    private fun after(value: Int) = value + 1
}
