@file:JvmName("Parked")

package programs.async

import kotlinx.coroutines.CoroutineScope
import kotlinx.coroutines.Dispatchers
import kotlinx.coroutines.awaitCancellation
import kotlinx.coroutines.launch

/** It leaves a suspended coroutine behind, with no thread in a recording and no task in a queue. */
fun park() = CoroutineScope(Dispatchers.Unconfined).launch { awaitCancellation() }

fun main() {
    val job = park()
    println("${java.io.File("/proc/self").canonicalFile.name} 0 ready")
    Thread.sleep(240_000)
    job.cancel()
}
