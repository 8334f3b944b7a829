@file:JvmName("KtorShop")

package programs.async

import io.ktor.server.application.ApplicationCall
import io.ktor.server.engine.embeddedServer
import io.ktor.server.netty.Netty
import io.ktor.server.response.respondText
import io.ktor.server.routing.get
import io.ktor.server.routing.routing
import java.net.URI
import kotlinx.coroutines.Dispatchers
import kotlinx.coroutines.runBlocking
import org.jetbrains.exposed.sql.Database
import org.jetbrains.exposed.sql.SchemaUtils
import org.jetbrains.exposed.sql.Table
import org.jetbrains.exposed.sql.insert
import org.jetbrains.exposed.sql.selectAll
import org.jetbrains.exposed.sql.transactions.experimental.newSuspendedTransaction
import org.jetbrains.exposed.sql.transactions.transaction

object Items : Table() {
    val name = varchar("name", 20)
    val price = integer("price")
}

suspend fun priceOf(name: String): Int =
    newSuspendedTransaction(Dispatchers.IO) { Items.selectAll().where { Items.name eq name }.single()[Items.price] }

suspend fun showPrice(call: ApplicationCall) = call.respondText("costs " + priceOf(call.parameters["name"]!!))

fun main() {
    Database.connect("jdbc:h2:mem:shop;DB_CLOSE_DELAY=-1", "org.h2.Driver")
    transaction {
        SchemaUtils.create(Items)
        Items.insert {
            it[name] = "tea"
            it[price] = 3
        }
    }
    val server = embeddedServer(Netty, port = 0, host = "127.0.0.1") { routing { get("/{name}") { showPrice(call) } } }
    val port = runBlocking { server.start().engine.resolvedConnectors().single().port }
    println(URI("http://127.0.0.1:$port/tea").toURL().readText())
    server.stop(0, 1000)
}
