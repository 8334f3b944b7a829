@file:JvmName("SuspendLambdas")

package programs.async

import kotlinx.coroutines.runBlocking
import kotlinx.coroutines.yield

suspend fun offer(block: suspend (String, Int, Long) -> String) = block("tea", 2, 7L)

suspend fun logIn(block: suspend (String) -> Int) = block("canary-of-a-lambda")

fun main() = runBlocking {
    println(
        offer { item, count, price ->
            yield()
            "$count $item for $price"
        }
    )
    println(offer { _, count, _ -> "only $count" })
    println(
        logIn { password ->
            yield()
            password.length
        }
    )
}
