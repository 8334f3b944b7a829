package programs.scala

trait Priced {
  def base: Int
  lazy val gross: Int = base * 2
  def label(prefix: String = "x"): String = prefix + gross
  def scaled(by: Long, plus: Double): Double = base * by + plus
}

trait Loud extends Priced {
  override def label(prefix: String): String = super.label(prefix).toUpperCase
}

trait Echo[A] {
  def echo(value: A): A = value
}

class Item(val base: Int) extends Priced with Echo[Int]

abstract class Paper(val sheets: Int)

class Flyer
    extends Paper(1)
    with Echo[String]

class Poster(val base: Int) extends Loud {
  override def scaled(by: Long, plus: Double): Double = super.scaled(by, plus)
}

class Twice extends (Int => Int) {
  def apply(n: Int): Int = 2 * n
}

class Cell[@specialized(Int) A](value: A) {
  def or(other: A): A = value
}

object Traits {
  def countDown(n: Int): Int = if (n == 0) 0 else 1 + countDown(n - 1)

  def call(function: Int => Int): Int = function(1)

  def test[A](value: A, predicate: A => Boolean): Boolean = predicate(value)

  def main(args: Array[String]): Unit = {
    val item = new Item(3)
    System.out.println(item.label())
    System.out.println(item.echo(7))
    System.out.println(new Flyer().echo("z"))
    val poster = new Poster(4)
    System.out.println(poster.label("y"))
    System.out.println(poster.scaled(2, 0.5))
    System.out.println(call(new Twice))
    System.out.println(call(n => n + 1))
    System.out.println(test[Char]('a', letter => letter == 'a'))
    System.out.println(new Cell(1).or(2))
    System.out.println(countDown(1))
  }
}
