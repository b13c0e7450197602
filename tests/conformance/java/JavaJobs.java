import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Calls the generated classes. A job is a class, a static method and its arguments. */
public final class JavaJobs {
  private JavaJobs() {}

  public static void main(String[] args) throws Exception {
    Jobs.serve("java", job -> {
      try {
        return show(call(job));
      } catch (InvocationTargetException e) {
        Throwable cause = e.getCause();
        if (cause instanceof IllegalArgumentException
            || cause instanceof StringIndexOutOfBoundsException
            || cause instanceof ArithmeticException) {
          return "refused";
        }
        throw e;
      }
    });
  }

  static Method method(String className, String name) throws ClassNotFoundException {
    return Arrays.stream(Class.forName(className).getMethods())
        .filter(method -> method.getName().equals(name))
        .findFirst()
        .orElseThrow(() -> new IllegalStateException(className + " has no " + name));
  }

  static Object call(List<String> job) throws ReflectiveOperationException {
    Method method = method(job.get(0), job.get(1));
    Object[] arguments = job.stream().skip(2).map(Jobs::decode).toArray();
    for (int i = 0; i < arguments.length; i++) {
      if (method.getParameterTypes()[i] == int.class) {
        arguments[i] = Math.toIntExact((Long) arguments[i]);
      }
    }
    return method.invoke(null, arguments);
  }

  private static String show(Object result) throws ReflectiveOperationException {
    if (result == null) {
      return "ok";
    }
    if (result instanceof byte[]) {
      return Jobs.encode(result);
    }
    List<String> items = new ArrayList<>();
    if (result instanceof List<?> list) {
      for (Object item : list) {
        items.add(show(item));
      }
      return String.join(" ", items);
    }
    for (Field field : result.getClass().getFields()) {
      items.add(Jobs.encode(field.get(result)));
    }
    return String.join(",", items);
  }
}
