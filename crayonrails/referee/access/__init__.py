"""The right of access: room at each city and ferry (`places`), and a way between the majors (`paths`)."""
