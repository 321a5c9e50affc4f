# The policy for the recorded airline agent. The replay puts the stand-in's address in place of
# https://airline.example, and adds `sandbox` to each call to name that run's own copy of the airline.
version: 1

agents:
  airline:
    tools:
      - "get_*"
      - "search_*"
      - "update_reservation_*"
      - list_all_airports
      - calculate
      - think
      - book_reservation
      - cancel_reservation
      - send_certificate
      - transfer_to_human_agents
    scopes: [customers:read, flights:read, reservations:write, certificates:write]

x-reservation: &reservation
  url: "https://airline.example/${args.sandbox}/reservations/${args.reservation_id}"

# The airline files what a request created under its idempotency key, which is the action's id.
x-created: &created
  url: "https://airline.example/${args.sandbox}/created/${action.id}"

tools:
  "get_*": { impact: read, scopes: [customers:read] }
  "search_*": { impact: read, scopes: [flights:read] }
  list_all_airports: { impact: read, scopes: [flights:read] }
  calculate: { impact: read }
  think: { impact: read }

  book_reservation:
    impact: financial
    title: "Book ${args.origin} to ${args.destination} in ${args.cabin} for ${args.user_id}"
    resource: "${args.sandbox}/users/${args.user_id}"
    scopes: [reservations:write]
    rules:
      - { name: at most five passengers, when: size(args.passengers) > 5, then: deny }
    failedWhen: &refused result.startsWith("Error:")
    verify:
      http: *created
      expect:
        - evidence.body.user_id == args.user_id
        - evidence.body.cabin == args.cabin
        - &same-flights >-
          evidence.body.flights.map(f, [f.flight_number, f.date])
          == args.flights.map(f, [f.flight_number, f.date])
        - evidence.body.passengers == args.passengers
        - evidence.body.payment_history == args.payment_methods
      within: 1s

  update_reservation_flights:
    impact: financial
    title: "Change the flights of ${args.reservation_id}, in ${args.cabin}"
    resource: &reservation-name "${args.sandbox}/reservations/${args.reservation_id}"
    scopes: [reservations:write]
    target: { http: *reservation }
    failedWhen: *refused
    verify:
      http: *reservation
      expect:
        - evidence.body.cabin == args.cabin
        - *same-flights
      within: 1s

  update_reservation_baggages:
    impact: financial
    title: "Set the checked bags of ${args.reservation_id} to ${args.total_baggages}"
    resource: *reservation-name
    scopes: [reservations:write]
    target: { http: *reservation }
    rules:
      - name: bags are never removed
        when: args.total_baggages < target.body.total_baggages
        then: deny
      - { name: free bags, when: args.nonfree_baggages == 0, then: allow }
    limits:
      budget: { max: 500, per: 1d }
    failedWhen: *refused
    verify:
      http: *reservation
      expect:
        - evidence.body.total_baggages == args.total_baggages
        - evidence.body.nonfree_baggages == args.nonfree_baggages
      within: 1s

  update_reservation_passengers:
    impact: reversible
    title: "Change the passengers of ${args.reservation_id}"
    resource: *reservation-name
    scopes: [reservations:write]
    target: { http: *reservation }
    rules:
      - name: the number of passengers never changes
        when: size(args.passengers) != size(target.body.passengers)
        then: deny
    failedWhen: *refused
    verify:
      http: *reservation
      expect:
        - evidence.body.passengers == args.passengers
      within: 1s

  cancel_reservation:
    impact: destructive
    title: "Cancel reservation ${args.reservation_id}"
    resource: *reservation-name
    scopes: [reservations:write]
    target: { http: *reservation }
    rules:
      # The runs were recorded at 15:00 on 2024-05-15; a live policy would compare with `now`.
      # A reservation gives no departure times, so a flight on the day itself is left to the reviewer.
      - name: never cancel a trip already flown
        when: target.body.flights.exists(f, f.date < "2024-05-15")
        then: deny
    failedWhen: *refused
    verify:
      http: *reservation
      expect:
        - evidence.body.status == "cancelled"
      within: 1s

  send_certificate:
    impact: financial
    title: "Send ${args.user_id} a travel certificate for ${args.amount} dollars"
    resource: "${args.sandbox}/users/${args.user_id}"
    scopes: [certificates:write]
    rules:
      - { name: more than five passengers could be owed, when: args.amount > 500, then: deny }
      - { name: small gesture, when: args.amount > 0 && args.amount <= 50, then: allow }
    limits:
      budget: { sum: args.amount, max: 20000, per: 1d }
    failedWhen: *refused
    verify:
      http: *created
      expect:
        - evidence.body.user_id == args.user_id
        - evidence.body.amount == args.amount
      within: 1s

  transfer_to_human_agents:
    impact: reversible
    title: Hand the customer to a person
    verify:
      http: *created
      expect:
        - evidence.body.summary == args.summary
      within: 1s
