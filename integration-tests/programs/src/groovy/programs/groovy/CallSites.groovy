package programs.groovy

class CallSites {
    int total

    int add(int price) {
        total += price
    }

    def methodMissing(String name, arguments) {
        name.length()
    }

    static int twice(int n) {
        2 * n
    }

    static void main(String[] args) {
        def cart = new CallSites()
        [1, 2].each { cart.add(twice(it)) }
        System.out.println(cart.total)
        System.out.println(cart.unknown())
    }
}
