package workloads.lending;

import static org.mockito.Mockito.verifyNoInteractions;
import static org.mockito.Mockito.when;
import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.delete;
import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.get;
import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.post;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.jsonPath;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.status;

import java.time.LocalDate;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.autoconfigure.web.servlet.WebMvcTest;
import org.springframework.test.context.bean.override.mockito.MockitoBean;
import org.springframework.test.web.servlet.MockMvc;

@WebMvcTest(LoanController.class)
class LoanControllerTest {
  @Autowired MockMvc mvc;
  @MockitoBean Desk desk;

  @Test
  void theReceiptIsJson() throws Exception {
    when(desk.lend("1", "A")).thenReturn(new Desk.Receipt(7, "Tides", LocalDate.of(2025, 1, 2), 0));
    mvc.perform(post("/loans?isbn=1&card=A")).andExpect(jsonPath("$.due").value("2025-01-02"));
  }

  @Test
  void aCardIsNeeded() throws Exception {
    mvc.perform(post("/loans?isbn=1")).andExpect(status().isBadRequest());
    verifyNoInteractions(desk);
  }

  @Test
  void anIdIsANumber() throws Exception {
    mvc.perform(delete("/loans/seven")).andExpect(status().isBadRequest());
  }

  @Test
  void aRefusalKeepsItsStatus() throws Exception {
    when(desk.takeBack(7)).thenThrow(Desk.notFound());
    mvc.perform(delete("/loans/7")).andExpect(status().isNotFound());
  }

  @Test
  void loansCannotBeListed() throws Exception {
    mvc.perform(get("/loans")).andExpect(status().isMethodNotAllowed());
  }
}
