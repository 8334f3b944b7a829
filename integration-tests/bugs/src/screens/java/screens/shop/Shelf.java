package screens.shop;

import jakarta.persistence.ElementCollection;
import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.Id;
import java.util.ArrayList;
import java.util.List;

@Entity
class Shelf {
  @Id @GeneratedValue Long id;
  String name;
  int items;
  @ElementCollection List<String> labels = new ArrayList<>();

  int take(int count) {
    items -= count;
    return items;
  }
}
