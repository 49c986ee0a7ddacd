# All seven types, from descriptions alone. `metaviews compile bookings` shows how each was understood.
name: Bookings
columns:
  reference: The booking reference, always present
  venue: The name of the hotel or venue
  arrival: The date and time of arrival
  guests: The number of guests, at least 1
  price: The total price, must be positive
  refundable: Whether the booking can be cancelled for a refund
  link: The web address at which the booking can be changed
  extras: List of the extras that were ordered
