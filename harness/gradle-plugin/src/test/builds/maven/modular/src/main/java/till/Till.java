package till;

final class Till {
  int cents;

  int ring(int price) {
    cents -= price;
    return cents;
  }
}
